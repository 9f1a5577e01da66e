export { FetchStreamTransport } from 'stream-resource/internal/client';
