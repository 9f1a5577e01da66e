export type { StoreItem, StoreResourceOptions, StoreResourceRef } from './ref';
export { storeResource } from './store-resource';
