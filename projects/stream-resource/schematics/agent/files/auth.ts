// Keeps each user's threads and memories from every other user. Fill in identify().
import { Auth, HTTPException } from '@langchain/langgraph-sdk/auth';

/**
 * The id of the user who sent the request, or `null` to refuse it. Verify a token or a session cookie here, and never
 * take an id from the request unchecked. Examples: node_modules/stream-resource/docs/auth.md in the Angular app.
 */
async function identify(_request: Request): Promise<string | null> {
  return null;
}

export const auth = new Auth()
  .authenticate(async (request) => {
    const identity = await identify(request);
    if (!identity) throw new HTTPException(401, { message: 'Not signed in, says identify() in auth.ts' });
    return { identity, permissions: [] };
  })
  // Whatever has no handler below is refused, such as changing an assistant or scheduling a run.
  .on('*', () => false)
  .on(['assistants:read', 'assistants:search'], () => true)
  // This covers a thread's state, history and runs. The server acts only on threads that match the returned filter.
  .on('threads', ({ user, value }) => {
    const owned = { owner: user.identity };
    // Also on an update, or a user could plant a thread in another's list.
    if ('metadata' in value) value.metadata = Object.assign(value.metadata ?? {}, owned);
    return owned;
  })
  // A user's namespaces are [their id, a name, …]. The name is required because some stores search by the start of the
  // joined text, where ['1'] would also find the items of user '12'.
  .on('store', ({ user, value }) => {
    const [owner, name] = value.namespace ?? [];
    return owner === user.identity && !!name;
  });
