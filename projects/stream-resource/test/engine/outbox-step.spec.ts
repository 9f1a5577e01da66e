// One case for each row of the state chart in docs/architecture.md.
import { step } from '../../core/src/thread/outbox/step';
import { deepFreeze } from '../folds/deep-freeze';

const UNSENT = { state: 'unsent' };
const IN_DOUBT = { state: 'in-doubt', mark: 'key' };
const GOING = { state: 'stored', runId: 'run' };
const CUT_SHORT = { state: 'cut-short', runId: 'run' };
const STOPPED = { status: 'stopped' };

const submission = (kind, id, state, fields = {}) => ({
  ...{ kind, id, state, delivery: UNSENT, defaults: {}, options: {}, given: null, input: null, messages: [] },
  ...fields,
});
const send = (id, state, fields = {}) =>
  submission('send', id, state, { input: {}, messages: [{ key: `${id}-row` }], ...fields });
const write = (id, state, fields = {}) => submission('write', id, state, { input: {}, ...fields });
const answer = (id, state, fields = {}) =>
  submission('answer', id, state, { answers: { q: id }, questions: [], ...fields });
const row = (id) => ({ kind: 'row', id, message: { key: id }, ids: [] });
const edit = (fields = {}) => ({ kind: 'value', id: 'e', key: 'doc', value: 'mine', base: 'old', sent: [], ...fields });
const ended = (id, status, fields = {}) => ({ type: 'ended', id, status, ...fields });

function after(entries, event) {
  const result = step(deepFreeze(entries), deepFreeze(event));
  const states = result.entries.map(({ id, state }) => (state ? `${id}:${state}` : id)).join(' ');
  const effects = result.effects.flatMap((effect) => {
    if (effect.type === 'save' || effect.type === 'delete') return [];
    return `${effect.type} ${effect.id ?? effect.messages.map(({ key }) => key)}`;
  });
  return { ...result, states, told: effects.join(', ') };
}

it.each([
  [
    'a new one waits last',
    [send('a', 'waiting')],
    { type: 'queued', entry: send('b', 'waiting') },
    'a:waiting b:waiting',
    '',
  ],
  [
    'a found run waits first',
    [send('a', 'waiting')],
    { type: 'queued', entry: submission('join', 'b', 'waiting'), isFirst: true },
    'b:waiting a:waiting',
    '',
  ],
  [
    'a retry waits last',
    [send('a', 'failed'), send('b', 'waiting')],
    { type: 'queued', entry: send('a', 'failed') },
    'b:waiting a:waiting',
    '',
  ],
  [
    'one that starts is active',
    [send('a', 'waiting')],
    { type: 'started', id: 'a', as: send('a', 'waiting') },
    'a:active',
    '',
  ],
  [
    'a stopped send starts as a continuation',
    [send('a', 'waiting')],
    { type: 'started', id: 'a', as: submission('continue', 'c', 'waiting') },
    'c:active',
    '',
  ],
  [
    'one that is postponed waits first',
    [send('b', 'waiting'), send('a', 'active')],
    { type: 'postponed', id: 'a' },
    'a:waiting b:waiting',
    '',
  ],
  [
    'a success leaves',
    [send('a', 'active', { delivery: CUT_SHORT }), send('b', 'waiting')],
    ended('a', 'success'),
    'b:waiting',
    '',
  ],
  ['a pause leaves', [send('a', 'active', { delivery: CUT_SHORT })], ended('a', 'interrupted'), '', ''],
  [
    'a failure takes the queue with it',
    [send('a', 'active'), send('b', 'waiting')],
    ended('a', 'error'),
    'a:failed b:failed',
    'resolve b, show b-row',
  ],
  [
    'a failure at an approval leaves the queue',
    [answer('a', 'active'), send('b', 'waiting')],
    ended('a', 'error', { holdsQueue: true }),
    'b:waiting a:failed',
    '',
  ],
  [
    'a failed write takes only writes',
    [write('a', 'active'), send('b', 'waiting'), write('c', 'waiting')],
    ended('a', 'error'),
    'b:waiting a:failed c:failed',
    'resolve c',
  ],
  [
    'a failed write sets a stopped run aside',
    [send('a', 'failed', { delivery: CUT_SHORT }), write('b', 'active')],
    ended('b', 'error'),
    'a:aside b:failed',
    '',
  ],
  ['a rollback leaves nothing', [send('a', 'active')], ended('a', 'stopped', { isFinal: true }), '', ''],
  [
    'a failure goes if a newer decision waits',
    [answer('a', 'active'), answer('b', 'waiting')],
    ended('a', 'error'),
    'b:waiting',
    'withdraw a',
  ],
  [
    'a stored run sets unsent input aside, and drops other failures',
    [send('a', 'failed'), row('a-row'), answer('b', 'failed'), send('c', 'active', { delivery: CUT_SHORT })],
    ended('c', 'success'),
    'a:aside a-row',
    '',
  ],
  [
    'a stored run drops the retry of an older one',
    [send('a', 'waiting', { delivery: CUT_SHORT, isRetry: true }), send('b', 'active', { delivery: CUT_SHORT })],
    ended('b', 'success'),
    '',
    'resolve a',
  ],
  [
    'a stored write sets failed writes aside',
    [write('a', 'failed'), write('b', 'active', { delivery: GOING })],
    ended('b', 'success'),
    'a:aside',
    '',
  ],
  [
    'one that is refused has failed',
    [send('a', 'waiting')],
    { type: 'refused', ids: ['a'], outcome: STOPPED },
    'a:failed',
    'resolve a, show a-row',
  ],
  [
    'one that is refused for good leaves',
    [answer('a', 'waiting')],
    { type: 'refused', ids: ['a'], outcome: STOPPED, isFinal: true },
    '',
    'resolve a',
  ],
  [
    'one that cannot begin leaves',
    [answer('a', 'active')],
    { type: 'refused', ids: ['a'], outcome: STOPPED, isFinal: true },
    '',
    'resolve a',
  ],
  [
    'a decision replaces one in doubt',
    [answer('a', 'failed', { delivery: IN_DOUBT })],
    { type: 'decided', entry: answer('b', 'waiting') },
    '',
    'withdraw a',
  ],
  [
    'a decision replaces one that waits',
    [answer('a', 'waiting')],
    { type: 'decided', entry: answer('b', 'waiting') },
    '',
    'resolve a, withdraw a',
  ],
  [
    'a decision leaves one that has a run',
    [answer('a', 'failed', { delivery: GOING })],
    { type: 'decided', entry: answer('b', 'waiting') },
    'a:failed',
    '',
  ],
  [
    'a message past an approval sets its answer aside',
    [answer('a', 'failed')],
    { type: 'decided', entry: send('b', 'waiting', { passes: [] }) },
    'a:aside',
    '',
  ],
  [
    "another client's run sets unsent input aside",
    [send('a', 'failed'), row('a-row')],
    { type: 'overtaken', lost: submission('join', 'b', 'waiting') },
    'a:aside a-row b:failed',
    '',
  ],
  [
    'one that is discarded leaves',
    [send('a', 'waiting')],
    { type: 'discarded', ids: ['a'] },
    '',
    'resolve a, withdraw a',
  ],
  [
    'its run stays, for stop()',
    [send('a', 'failed', { delivery: GOING })],
    { type: 'discarded', ids: ['a'] },
    'a-run:failed',
    'withdraw a',
  ],
  ['an active one cannot be discarded', [send('a', 'active')], { type: 'discarded', ids: ['a'] }, 'a:active', ''],
  [
    'after a reload input has failed, and a decision is aside',
    [send('new', 'waiting')],
    {
      type: 'restored',
      entries: [send('a', 'active'), send('b', 'waiting'), send('c', 'aside'), answer('d', 'waiting')],
    },
    'a:failed b:failed c:aside d:aside new:waiting',
    'show a-row,b-row,c-row',
  ],
  ['rows follow the conversation', [row('a'), row('b')], { type: 'placed', rows: [row('b'), row('c')] }, 'b c', ''],
  [
    "a tool's result goes with its answer",
    [
      { kind: 'result', id: 'r', interruptId: 'q' },
      { kind: 'result', id: 's', interruptId: 'other' },
      answer('a', 'active'),
    ],
    { type: 'delivered', id: 'a', step: { type: 'stored' } },
    's a:active',
    '',
  ],
])('%s', (_, entries, event, states, told) => {
  expect(after(entries, event)).toMatchObject({ states, told });
});

it('lets what goes past an approval take along the writes that it held', () => {
  const passes = [{ id: 'q' }];
  const { entries } = after([write('a', 'waiting'), send('b', 'waiting')], {
    type: 'queued',
    entry: send('c', 'waiting', { passes }),
  });
  expect(entries.map((entry) => entry.passes)).toEqual([passes, undefined, passes]);
});

it('saves each entry that it changes, and deletes each that it removes', () => {
  const { effects } = after(
    [send('a', 'active', { delivery: GOING }), send('b', 'failed'), row('b-row')],
    ended('a', 'success'),
  );
  expect(effects).toMatchObject([
    { type: 'save', entry: { id: 'b', state: 'aside' } },
    { type: 'delete', id: 'a' },
  ]);
});

const typed = (value, seen) => ({ type: 'typed', edit: { id: 'new', key: 'doc', value }, seen });
const stored = { type: 'delivered', id: 'a', step: { type: 'stored' } };
const keeps = [{ key: 'doc', value: 'saved', base: 'older' }];

it.each([
  ['typing starts from what was shown', [], typed('a', 'old'), [{ value: 'a', base: 'old' }]],
  ['typing on keeps that start', [edit()], typed('b', 'theirs'), [{ id: 'e', value: 'b', base: 'old' }]],
  ['typing it back ends the edit', [edit()], typed('old', 'old'), []],
  ['but not while a save may arrive', [edit({ sent: ['mine'] })], typed('old', 'old'), [{ value: 'old' }]],
  ['a save is noted before it goes', [edit()], { type: 'saving', id: 'e', value: 'mine' }, [{ sent: ['mine'] }]],
  ['a save ends the edit', [edit()], { type: 'saved', id: 'e', typed: 'mine', value: 'mine' }, []],
  [
    'or is its new start',
    [edit({ sent: ['mi'] })],
    { type: 'saved', id: 'e', typed: 'mi', value: 'mi' },
    [{ base: 'mi', sent: [] }],
  ],
  [
    'a failed save keeps it',
    [edit({ sent: ['mine'] })],
    { type: 'save-failed', id: 'e', error: 'E' },
    [{ error: 'E', sent: ['mine'] }],
  ],
  ['"Keep mine" starts from theirs', [edit()], { type: 'kept', id: 'e', theirs: 'theirs' }, [{ base: 'theirs' }]],
  ['a state that holds it ends it', [edit()], { type: 'fetched', values: { doc: 'mine' } }, []],
  [
    'a run that stores it ends it',
    [edit({ sent: ['mine'] }), answer('a', 'active', { input: { doc: 'mine' } })],
    stored,
    [],
  ],
  [
    'a fork brings back what was saved',
    [submission('edit', 'a', 'active', { keeps })],
    stored,
    [{ value: 'saved', base: 'older' }],
  ],
  [
    'unless the user has typed on',
    [edit(), submission('edit', 'a', 'active', { keeps })],
    stored,
    [{ value: 'mine', base: 'older' }],
  ],
])('an edit: %s', (_, entries, event, edits) => {
  expect(after(entries, event).entries.filter(({ kind }) => kind === 'value')).toMatchObject(edits);
});

const draft = (id, text) => ({ kind: 'draft', id, text });

it.each([
  ['is one entry', [draft('d', 'a')], { type: 'drafted', id: 'new', text: 'ab' }, [draft('d', 'ab')]],
  ['goes when it is empty', [draft('d', 'a')], { type: 'drafted', id: 'new', text: '' }, []],
  [
    'keeps both what was stored and what was typed meanwhile',
    [draft('d', 'b')],
    { type: 'restored', entries: [draft('s', 'a')] },
    [draft('s', 'a\nb')],
  ],
  [
    'is not doubled by a form that the browser has refilled',
    [draft('d', 'a')],
    { type: 'restored', entries: [draft('s', 'a')] },
    [draft('s', 'a')],
  ],
])('the draft %s', (_, entries, event, drafts) => {
  expect(after(entries, event).entries).toEqual(drafts);
});
