// The engine's decisions are pure functions, so every case can be listed.
import { StreamResourceError } from 'stream-resource';
import { LATEST, nextSelection, tipOf, viewedIn } from '../../core/src/thread/branches/selection';
import { nextDelivery } from '../../core/src/thread/outbox/delivery';
import { areRivals, mayStart, planRetry } from '../../core/src/thread/outbox/rules';
import { afterConnection, mayHoldMore, outcomeOf } from '../../core/src/thread/run/rules';

const lost = new StreamResourceError('network', 'Lost.');
const denied = new StreamResourceError('auth', 'Denied.');
const missing = new StreamResourceError('not-found', 'Missing.');
const throttled = new StreamResourceError('http', 'Later.', { retryable: true, retryAfterMs: 1000 });
const intent = (kind, fields = {}) => ({ kind, options: {}, delivery: { state: 'unsent' }, ...fields });
const [seen, unseen] = [
  { id: 'a', value: 1 },
  { id: 'b', value: 2 },
];

it.each([
  [{}, false, false, 'finish'],
  [{}, true, true, 'ask'],
  [{ failure: lost }, false, false, 'fail'],
  [{ failure: lost }, false, true, 'wait'],
  [{ failure: lost }, true, true, 'ask'],
  [{ failure: lost, place: 'in-step' }, true, true, 'wait'],
  [{ failure: lost, place: 'in-step', isQuiet: true }, true, true, 'rejoin'],
  [{ failure: lost, place: 'in-answer', isQuiet: true }, true, true, 'wait'],
  [{ failure: lost, place: 'in-answer', isWoken: true }, true, true, 'rejoin'],
  [{ failure: throttled, isQuiet: true }, true, true, 'wait'],
  [{ failure: denied }, true, true, 'fail'],
  [{ failure: missing }, true, true, 'ask'],
  [{ failure: missing }, false, true, 'fail'],
])('after the connection %j (can ask: %s, can join: %s): %s', (attempt, canAsk, canJoin, step) => {
  expect(afterConnection(attempt, canAsk, canJoin)).toBe(step);
});

it.each([
  [{ place: 'between-steps', failure: lost }, false, false],
  [{ place: 'in-answer' }, true, true],
  [{ failure: lost }, false, true],
  [{ failure: lost }, true, false],
  [{}, false, false],
])('a run that is over after %j (over before: %s) may hold more: %s', (attempt, wasOver, holds) => {
  expect(mayHoldMore(attempt, wasOver)).toBe(holds);
});

it.each([
  ['success', {}, 'success'],
  ['success', { hasNextNodes: true }, 'success'],
  ['success', { hasNextNodes: true, isConfirmed: true }, 'interrupted'],
  ['success', { hasInterrupts: true, isConfirmed: true }, 'interrupted'],
  ['cancelled', { hasInterrupts: true, hasNextNodes: true, isConfirmed: true }, 'stopped'],
  ['cancelled', { hasPaused: true }, 'interrupted'],
])('the end %s with %j is %s', (end, view, status) => {
  expect(outcomeOf(end, view)).toBe(status);
});

it.each([
  [{ state: 'unsent', isFinished: true }, 'repeat'],
  [{ state: 'in-doubt', isOutstanding: true }, 'repeat'],
  [{ state: 'in-doubt' }, 'continue'],
  [{ state: 'stored', canRejoin: true, isFinished: true }, 'repeat'],
  [{ state: 'dropped', isOutstanding: true }, 'repeat'],
  [{ state: 'dropped', isFinished: true }, 'none'],
  [{ state: 'cut-short', isOutstanding: true }, 'continue'],
  [{ state: 'cut-short', isFinished: true }, 'none'],
])('a retry of %j: %s', (facts, plan) => {
  expect(planRetry(facts)).toBe(plan);
});

it.each([
  ['send', undefined, undefined, true],
  ['send', undefined, [], false],
  ['send', [], [], true],
  ['send', [seen], [seen], true],
  ['send', [seen], [seen, unseen], false],
  ['write', undefined, [seen], false],
  ['write', [seen], [seen], true],
  ['answer', undefined, [seen], true],
  ['edit', undefined, [seen], true],
])('a %s that saw %j may start at %j: %s', (kind, passes, pause, starts) => {
  expect(mayStart(intent(kind, { passes }), pause)).toBe(starts);
});

it.each([
  [intent('answer', { answers: { a: 1, b: 1 } }), intent('answer', { answers: { b: 2 } }), true],
  [intent('answer', { answers: { a: 1 } }), intent('answer', { answers: { b: 2 } }), false],
  [intent('edit', { targets: [{ key: 'k' }] }), intent('edit', { targets: [{ key: 'k' }] }), true],
  [intent('edit', { targets: [{ key: 'k' }] }), intent('regenerate', { question: { key: 'k' } }), false],
  [intent('regenerate', { question: { key: 'k' } }), intent('regenerate', { message: { key: 'k' } }), true],
  [intent('send'), intent('send'), false],
])('%j and %j are rivals: %s', (a, b, are) => {
  expect([areRivals(a, b), areRivals(b, a)]).toEqual([are, are]);
});

it.each([
  ['sent', { state: 'in-doubt', mark: 'key' }],
  ['sent ended', { state: 'in-doubt', mark: 'key' }],
  ['sent unsent', { state: 'unsent' }],
  ['sent accepted ended', { state: 'dropped', runId: 'run' }],
  ['sent accepted ended stored', { state: 'cut-short', runId: 'run' }],
  ['sent accepted stored ended stored', { state: 'cut-short', runId: 'run' }],
  ['sent stored accepted', { state: 'stored', runId: 'run' }],
  ['sent accepted stored unproven ended', { state: 'dropped', runId: 'run' }],
])('a delivery after: %s', (steps, delivery) => {
  const all = steps.split(' ').map((type) => ({ type, mark: 'key', runId: 'run' }));
  expect(all.reduce(nextDelivery, { state: 'unsent' })).toEqual(delivery);
});

it.each([
  ['select', 'old', 'old'],
  ['select moved', undefined, 'old'],
  ['select moved settled', undefined, undefined],
  ['select moved stayed settled', 'old', 'old'],
  ['select fork', 'old', 'fork'],
  ['select fork settled', 'old', 'old'],
  ['select fork moved settled', undefined, undefined],
  ['fork moved', undefined, 'fork'],
])('after %s, the branch is %s and its tip %s', (steps, viewed, tip) => {
  const selection = steps
    .split(' ')
    .map((type) => ({ type, id: 'old', at: 'fork' }))
    .reduce(nextSelection, LATEST);
  expect([viewedIn(selection), tipOf(selection)]).toEqual([viewed, tip]);
});
