export { clearStoredData } from './clear-stored-data';
