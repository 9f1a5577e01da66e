// For this package's own entry points. These names can change in any release.
export * from './browser-storage';
export * from './browser';
export * from './page';
export * from './records';
export * from './tabs';
