import { HTTPException } from '@langchain/langgraph-sdk/auth';
// The file that `ng generate stream-resource:auth` writes. An app fills in identify() in its own copy.
import { auth as generated } from '../../stream-resource/schematics/agent/files/auth.js';

/** The demo has no sign-in, so these tokens are no secret. A real server verifies a token: see docs/auth.md. */
const USERS = new Map([
  ['Bearer demo-token-sales', 'sales'],
  ['Bearer demo-token-support', 'support'],
]);

export const auth = generated.authenticate((request) => {
  const identity = USERS.get(request.headers.get('authorization') ?? '');
  if (!identity) throw new HTTPException(401, { message: 'Not signed in' });
  return { identity, permissions: [] };
});
