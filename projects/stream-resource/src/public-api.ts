// Only `export *` lines: one named export would make a bundler load all of these together.
export * from 'stream-resource/config';
export * from 'stream-resource/config/http-client';
export * from 'stream-resource/config/storage';
export * from 'stream-resource/config/transport';
export * from 'stream-resource/core';
