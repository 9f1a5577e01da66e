import { EVENT_MS, type Reply, type Request } from '../server';

/** Keeps nothing, and answers each run with a few words. */
export class AgUiServer {
  private count = 0;

  handle({ text }: Request): Reply {
    const { threadId, runId } = JSON.parse(text);
    const word = { type: 'TEXT_MESSAGE_CHUNK', messageId: `answer-${this.count++}`, role: 'assistant', delta: 'word ' };
    const events = [
      { type: 'RUN_STARTED', threadId, runId },
      word,
      word,
      word,
      { type: 'RUN_FINISHED', threadId, runId },
    ];
    return {
      status: 200,
      stream(socket) {
        events.forEach((event, at) =>
          setTimeout(() => socket.write(`data: ${JSON.stringify(event)}\n\n`), at * 3 * EVENT_MS),
        );
        setTimeout(() => socket.end(), events.length * 3 * EVENT_MS);
      },
    };
  }
}
