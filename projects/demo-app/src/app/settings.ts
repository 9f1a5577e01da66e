// `npm start` fills these in with `--define`.
declare const DEMO_MODEL_NOTE: string | undefined;
declare const DEMO_CHAT_ASSISTANT: string | undefined;

/** Says who answers. */
export const MODEL_NOTE = typeof DEMO_MODEL_NOTE === 'string' ? DEMO_MODEL_NOTE : 'Scripted model';
export const CHAT_ASSISTANT = typeof DEMO_CHAT_ASSISTANT === 'string' ? DEMO_CHAT_ASSISTANT : 'chat';
