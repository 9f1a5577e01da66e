import { type } from 'arktype';
import type { Decision, HITLRequest, HITLResponse } from 'langchain';
import {
  type ApprovalDecision,
  type ApprovalRequest,
  type ApprovalResponse,
  type BaseMessage,
  streamResource,
} from 'stream-resource';
import * as v from 'valibot';
import { z } from 'zod';
import { accepts, typeOf } from './expect';

interface State {
  messages: BaseMessage[];
  tags: string[];
}

interface Types {
  input: { tags: string; locale: 'en' | 'de' };
  interrupt: { question: string };
  resume: { approved: boolean };
  customEvent: { percent: number };
  tools: { add: { a: number; b: number }; locate: { precise: boolean } };
}

const assistantId = 'agent';
const agent = streamResource<State, Types>({
  assistantId,
  onCustomEvent: (data) => typeOf(data).is<{ percent: number }>(),
  browserTools: { locate: (args, { signal }) => signal.aborted || typeOf(args).is<{ precise: boolean }>() },
});

export function input() {
  agent.submit({ messages: [{ role: 'user', content: 'Hi' }], tags: 'one', locale: 'de' });
  typeOf(agent.value().tags).is<string[]>();
  typeOf(agent.queue()[0]?.input?.locale).is<'en' | 'de' | undefined>();
  // @ts-expect-error an update is one tag
  agent.submit({ tags: ['one'] });
  // @ts-expect-error only in the input
  void agent.value().locale;
}

export function interruptAndResume() {
  typeOf(agent.interrupt()!.value).is<{ question: string }>();
  typeOf(agent.interrupts()[0]!.id).is<string>();
  agent.submit(null, { resume: { approved: false } });
  agent.resumeAll({ first: { approved: true } });
  // @ts-expect-error wrong type
  agent.submit(null, { resume: { approved: 'yes' } });
  // @ts-expect-error wrong shape
  agent.submit(null, { resume: true });
  // @ts-expect-error wrong shape
  agent.resumeAll({ first: { aproved: true } });
  agent.submit(null, { command: { resume: { approved: true } } });
  // @ts-expect-error wrong shape
  agent.submit(null, { command: { resume: true } });
}

export function eventsAndTools() {
  typeOf(agent.customEvent()).is<{ percent: number } | undefined>();
  const call = agent.toolCalls()[0]!;
  if (call.name === 'add') typeOf(call.args.a).is<number | undefined>();
  else typeOf(call.args.precise).is<boolean | undefined>();
  // @ts-expect-error no such tool
  streamResource<State, Types>({ assistantId, browserTools: { locat: () => 1 } });
}

export function typesThatAreNotNamed() {
  const partly = streamResource<State, { resume: boolean }>({
    assistantId,
    browserTools: { locate: ({ precise }: { precise: boolean }) => precise },
  });
  typeOf(partly.interrupt()!.value).is<unknown>();
  typeOf(partly.toolCalls()[0]!.name).is<string>();
  streamResource<State>({ assistantId }).submit(null, { resume: 0 });
}

export function approvalsAgreeWithLangChain(
  ours: [ApprovalRequest, ApprovalResponse, ApprovalDecision],
  theirs: [HITLRequest, HITLResponse, Decision],
) {
  accepts<typeof theirs>(ours);
  accepts<typeof ours>(theirs);
}

export function zodInfersTheState() {
  const schema = z.object({ messages: z.array(z.unknown()), plan: z.array(z.string()).default([]) });
  const inferred = streamResource({ assistantId, schema, initialValues: { plan: ['first'] } });
  typeOf(inferred.value().plan).is<string[]>();
  typeOf(inferred.value().messages).is<BaseMessage[]>();
  inferred.submit({ messages: [{ role: 'user', content: 'Hi' }] });
  streamResource<z.output<typeof schema>, Types>({ assistantId, schema });
  // @ts-expect-error misspelt
  inferred.submit({ plam: [] });
  // @ts-expect-error misspelt
  streamResource({ assistantId, schema, initialValues: { plam: [] } });
  // @ts-expect-error the schema is of another state
  streamResource<State>({ assistantId, schema });
}

export function aSchemaFitsADeclaredState() {
  streamResource<State>({ assistantId, schema: z.object({ messages: z.array(z.any()), tags: z.array(z.string()) }) });
}

export function otherSchemasInferTheState() {
  const valibot = v.object({ count: v.optional(v.number(), 0) });
  typeOf(streamResource({ assistantId, schema: valibot }).value().count).is<number>();
  typeOf(streamResource({ assistantId, schema: type({ count: 'number = 0' }) }).value().count).is<number>();
}
