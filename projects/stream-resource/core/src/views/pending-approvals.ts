import { computed, isSignal, type Signal, untracked } from '@angular/core';
import {
  type ApprovalDecision,
  asJson,
  asString,
  type Interrupt,
  isRecord,
  type RunOutcome,
  type StreamResourceError,
  toList,
  toStreamError,
  usageError,
  type Values,
} from 'stream-resource/internal';
import { alreadyAnswered } from '../thread/errors';

/** A tool call that waits for a decision. */
export interface ApprovalAction {
  name: string;
  /** A copy, which a form may edit in place. Only an `edit` decision sends it. */
  args: Record<string, unknown>;
  description: string | undefined;
  /** The decisions that this call admits. */
  allowed: readonly ApprovalDecision['type'][];
  /** A JSON Schema for edited arguments, if the graph gives one. */
  argsSchema: Record<string, unknown> | undefined;
}

/** One interrupt of LangChain's human-in-the-loop middleware, from JS or Python. */
export interface Approval {
  interruptId: string;
  actions: readonly ApprovalAction[];
  /**
   * Answers with one decision for each action, in order, and resolves as `submit()` does.
   * Decisions that do not fit the actions resolve as a `usage` error, and nothing is sent.
   */
  decide(decisions: readonly ApprovalDecision[]): Promise<RunOutcome>;
}

/** What `pendingApprovals()` uses of a ref. Any `StreamResourceRef` fits, whatever its types. */
export interface ApprovalSource {
  readonly interrupts: Signal<readonly Interrupt[]>;
  resumeAll(answers: Record<string, unknown>): Promise<RunOutcome>;
}

const JS = {
  actions: 'actionRequests',
  reviews: 'reviewConfigs',
  name: 'actionName',
  allowed: 'allowedDecisions',
  schema: 'argsSchema',
  edited: 'editedAction',
};
const PYTHON: Spelling = {
  actions: 'action_requests',
  reviews: 'review_configs',
  name: 'action_name',
  allowed: 'allowed_decisions',
  schema: 'args_schema',
  edited: 'edited_action',
};
type Spelling = typeof JS;

/**
 * The tool calls that LangChain's human-in-the-loop middleware holds back, alike from JS and Python, and
 * in either `interruptMode`.
 * Other interrupts are left out. An entry keeps its identity while its interrupt does.
 *
 * ```ts
 * readonly approvals = pendingApprovals(this.agent);
 * ```
 *
 * @param agent A ref, or a Signal of one, such as a required `input()`.
 */
export function pendingApprovals(agent: ApprovalSource | Signal<ApprovalSource>): Signal<Approval[]> {
  const source = computed(() => ({
    ref: isSignal(agent) ? agent() : agent,
    known: new WeakMap<Interrupt, Approval[]>(),
  }));
  return computed(() => {
    const { ref, known } = source();
    return ref.interrupts().flatMap((interrupt) => {
      if (!known.has(interrupt)) known.set(interrupt, approvalIn(interrupt, ref));
      return known.get(interrupt)!;
    });
  });
}

/** One approval, or none for an interrupt of another kind. */
function approvalIn(interrupt: Interrupt, ref: ApprovalSource): Approval[] {
  const { id, value, responseSchema } = interrupt;
  if (!isRecord(value)) return [];
  const isPerCall = value['type'] === 'tool_approval';
  // With `interruptMode: 'per_call'`, JS too wants `edited_action`.
  const spelling = isPerCall || value[PYTHON.actions] ? PYTHON : JS;
  const actions = isPerCall ? [readCall(value, responseSchema)] : readActions(value, spelling);
  if (!actions.length || actions.some(({ name }) => !name)) return [];

  async function decide(decisions: readonly ApprovalDecision[]): Promise<RunOutcome> {
    const error = checkQuestion(interrupt, untracked(ref.interrupts)) ?? checkDecisions(decisions, actions);
    if (error) return { status: 'error', error };
    const spelt = decisions.map((decision) =>
      decision.type === 'edit' ? { type: 'edit', [spelling.edited]: decision.editedAction } : decision,
    );
    try {
      // A copy, since the request goes out later, and a form may change the arguments until then.
      return ref.resumeAll({ [id]: asJson(isPerCall ? spelt[0] : { decisions: spelt }, value) });
    } catch (problem) {
      return { status: 'error', error: toStreamError(problem) };
    }
  }
  return [{ interruptId: id, actions, decide }];
}

function readActions(request: Values, spelling: Spelling): ApprovalAction[] {
  const reviews = toList(request[spelling.reviews]).filter(isRecord);
  return toList(request[spelling.actions]).map((item) => {
    const call = recordIn(item) ?? {};
    const review = reviews.find((candidate) => candidate[spelling.name] === call['name']) ?? {};
    return toAction(call, review[spelling.allowed], recordIn(review[spelling.schema]));
  });
}

/** The schema of the answer has an alternative for each decision that the call admits. */
function readCall(call: Values, schema: Values = {}): ApprovalAction {
  const options = toList(schema['oneOf'] ?? schema['anyOf'] ?? schema);
  const types = options.map((option) => propertyOf(option, 'type')).map((type) => type?.['const'] ?? type?.['enum']);
  const allowed = types.flatMap(toList);
  const args = options.map((option) => propertyOf(propertyOf(option, 'edited_action'), 'args')).find(Boolean);
  // A `$ref` in the arguments points at the definitions of the whole answer.
  const { $defs } = schema;
  return toAction(call, allowed.length ? allowed : undefined, args && $defs ? { $defs, ...args } : args);
}

function propertyOf(schema: unknown, name: string): Values | undefined {
  return recordIn(recordIn(recordIn(schema)?.['properties'])?.[name]);
}

function toAction({ name, args, description }: Values, allowed: unknown, argsSchema?: Values): ApprovalAction {
  return {
    name: asString(name) ?? '',
    args: recordIn(copyOf(args)) ?? {},
    description: asString(description),
    // A graph that builds the request itself may not say what it admits.
    allowed: toList(allowed ?? ['approve', 'edit', 'reject']) as ApprovalDecision['type'][],
    argsSchema,
  };
}

/** An integer past 2^53 keeps the server's digits. One that a transport has already rounded must not pass for exact. */
function copyOf(args: unknown): unknown {
  try {
    return asJson(args, args);
  } catch {
    return JSON.parse(JSON.stringify(args));
  }
}

function recordIn(value: unknown): Values | undefined {
  return isRecord(value) ? value : undefined;
}

/** Python gives a node's next question the same id, so the id alone does not show that this one still stands. */
function checkQuestion(asked: Interrupt, pending: readonly Interrupt[]): StreamResourceError | undefined {
  const now = pending.find(({ id }) => id === asked.id) ?? asked;
  if (JSON.stringify(now.value) === JSON.stringify(asked.value)) return undefined;
  return alreadyAnswered();
}

/** The middleware throws on these, and the server then replays the bad answer in place of any later one. */
function checkDecisions(
  decisions: readonly ApprovalDecision[],
  actions: readonly ApprovalAction[],
): StreamResourceError | undefined {
  if (!Array.isArray(decisions) || decisions.length !== actions.length) {
    const names = actions.map(({ name }) => name).join(', ');
    return usageError(`decide() takes a list of ${actions.length}, one decision for each action: ${names}.`);
  }
  const problem = actions.map((action, at) => problemWith(decisions[at], action)).find(Boolean);
  return problem ? usageError(problem) : undefined;
}

function problemWith(decision: ApprovalDecision | undefined, { name, allowed }: ApprovalAction): string | undefined {
  if (!decision || !allowed.includes(decision.type)) {
    return `"${name}" admits ${allowed.join(', ')}, but the decision's type is ${JSON.stringify(decision?.type)}.`;
  }
  if (decision.type === 'edit' && !(asString(decision.editedAction?.name) && isRecord(decision.editedAction.args))) {
    return `An edit of "${name}" needs editedAction: { name, args }.`;
  }
  if (decision.type === 'respond' && typeof decision.message !== 'string') {
    return `A response in place of "${name}" needs a message.`;
  }
  return undefined;
}
