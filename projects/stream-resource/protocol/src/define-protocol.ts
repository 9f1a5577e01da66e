import type { AgentProtocol, StreamResourceOptions } from 'stream-resource';
import { createBackend } from './backend';
import { connect, notFound } from './connection';
import type { ProtocolDefinition } from './definition';

/**
 * Makes a value for the `protocol` option out of one function that runs the agent. The browser keeps the threads.
 *
 * ```ts
 * const mine = defineProtocol({
 *   async *run({ messages, request }) {
 *     for await (const { data } of request({ body: { messages }, parse: String })) yield { type: 'text', delta: `${data}` };
 *     yield { type: 'end' };
 *   },
 * });
 * ```
 */
export function defineProtocol(definition: ProtocolDefinition): AgentProtocol {
  return {
    ɵconnect(injector, settings, http) {
      const connection = connect(injector, settings as StreamResourceOptions, http, definition);
      const { store, storage } = connection;
      return {
        ɵbackend: (target) => createBackend(connection, target),
        searchThreads: async (request) => store().search(storage, request),
        deleteThread: async ({ threadId }) => store().thread(threadId).delete(storage),
        async updateThread({ threadId, metadata }) {
          const thread = store().thread(threadId);
          await thread.load(storage);
          if (!thread.exists) throw notFound('thread');
          thread.mergeMetadata(metadata);
          const unwritten = await thread.save(storage);
          if (unwritten) throw unwritten;
        },
      };
    },
  };
}
