import { type Interrupt, isRecord, toList, type ToolCall, type Values } from 'stream-resource/internal';
import { isEqual } from 'stream-resource/internal/client';

/**
 * Tells the calls of one conversation which of its interrupts they wait for. A call gets none in doubt, since a
 * decision must not reach another question.
 *
 * @param areAll The run has paused, so no call is still at work and no interrupt still to come.
 */
export function assignInterrupts(calls: readonly ToolCall[], interrupts: readonly Interrupt[], areAll: boolean): void {
  const open = new Set(calls.filter(({ interruptId }) => interruptId === undefined));
  const assign = (request: Values, interruptId: string): void => {
    for (const call of open) {
      if (isRequested(call, request) && open.delete(call)) return void (call.interruptId = interruptId);
    }
  };
  const unnamed = interrupts.filter(({ id, value }) => {
    const named = isRecord(value) ? requestsIn(value) : [];
    for (const request of named) assign(request, id);
    return !named.length;
  });
  const left = [...open];
  // One question holds up them all. Tools that each ask one are listed in the order of their calls.
  if (!areAll || (unnamed.length !== 1 && unnamed.length !== left.length)) return;
  left.forEach((call, at) => (call.interruptId = (unnamed[at] ?? unnamed[0])!.id));
}

/** The calls that an interrupt names, as LangChain's approvals and browser tools do in either language. */
function requestsIn(value: Values): Values[] {
  const id = value['toolCallId'] ?? value['tool_call_id'];
  const requests = value['actionRequests'] ?? value['action_requests'] ?? value['toolCall'] ?? value['tool_call'];
  return toList(requests ?? (id && { id })).filter(isRecord);
}

function isRequested(call: ToolCall, { id, name, args }: Values): boolean {
  return id ? id === call.id : name === call.name && isEqual(args, call.args);
}
