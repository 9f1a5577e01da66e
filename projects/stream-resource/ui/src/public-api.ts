// Only `export *` lines: one named export would make a bundler load all of these together.
export * from 'stream-resource/ui/components';
export * from 'stream-resource/ui/config';
export * from 'stream-resource/ui/labels';
