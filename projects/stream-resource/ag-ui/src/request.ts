// The body of a run's request.
import type { ProtocolMessage, ProtocolRun } from 'stream-resource/protocol';
import { resumeOf } from './interrupts';
import { type Json, recordIn } from './wire';

export function requestBody(run: ProtocolRun, forwardedProps: object | undefined): Json {
  const { resume, command } = resumeOf(run.answers);
  const settings = Object.entries({ config: run.config, metadata: run.metadata }).filter(([, value]) =>
    hasFields(value),
  );
  return {
    protocolVersion: '1.0',
    // A server that remembers threads would add a fork to the end of the conversation that it has.
    threadId: run.branchId,
    runId: run.runId,
    messages: run.messages.filter((message) => message.role !== 'activity' && !message['isLocal']).map(toWire),
    state: run.state,
    tools: run.tools,
    context: run.context,
    forwardedProps: { ...forwardedProps, ...Object.fromEntries(settings), ...(command && { command }) },
    resume,
  };
}

function toWire(message: ProtocolMessage): ProtocolMessage {
  return message.isJson || message.isRejected ? { ...message, isJson: undefined, isRejected: undefined } : message;
}

function hasFields(value: object): boolean {
  return Object.values(value).some((field) => (recordIn(field) ? Object.keys(field).length : field !== undefined));
}
