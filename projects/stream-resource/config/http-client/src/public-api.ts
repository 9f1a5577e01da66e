export { withHttpClient } from './with-http-client';
