// `npm start` fills these in with `--define`.
declare const DEMO_MODEL_NOTE: string | undefined;
declare const DEMO_CHAT_ASSISTANT: string | undefined;
declare const DEMO_IS_OWN_SERVER: boolean | undefined;
declare const DEMO_HAS_PROTOCOLS: boolean | undefined;
declare const DEMO_HAS_ORDERS: boolean | undefined;

/** Says who answers. */
export const MODEL_NOTE = typeof DEMO_MODEL_NOTE === 'string' ? DEMO_MODEL_NOTE : 'Scripted model';
export const CHAT_ASSISTANT = typeof DEMO_CHAT_ASSISTANT === 'string' ? DEMO_CHAT_ASSISTANT : 'chat';
/** The server is the user's, so it may have none of the demo's graphs. */
export const IS_OWN_SERVER = typeof DEMO_IS_OWN_SERVER === 'boolean';
export const HAS_PROTOCOLS = typeof DEMO_HAS_PROTOCOLS === 'boolean';
export const HAS_ORDERS = typeof DEMO_HAS_ORDERS === 'boolean';
export const INBOX_ASSISTANT = IS_OWN_SERVER ? CHAT_ASSISTANT : 'refunds';
