// Markdown hides each line of the form `[label]: address`. Models also write notes and lists of sources that way.
import type { StateBlock } from 'markdown-it';
import { type BlockRule, lineAt } from './lines';

const DEFINITION = /^\[([^[\]\\]+)\]:\s*(\S*)/;
/** Chinese and Japanese have no spaces, so a whole sentence would pass for an address. */
const SENTENCE = /^[^/:]*[^ -~]/;

/** Leaves a definition as text if its address is a sentence, or if no link uses it once the text has ended. */
export function usedDefinition(definition: BlockRule): BlockRule {
  return (state, start, ...rest) => {
    const [, label, address = ''] = DEFINITION.exec(lineAt(state, start)) ?? [];
    const isText = label && (SENTENCE.test(address) || !(state.env['isGrowing'] || isUsed(state, label)));
    return !isText && definition(state, start, ...rest);
  };
}

function isUsed({ src, env, md: { utils } }: StateBlock, label: string): boolean {
  env['labelsInUse'] ??= new Set(
    // A definition matches without a group, and so does not count as a use.
    Array.from(src.matchAll(/^[ >]*\[[^[\]]+\]:|\[([^[\]]+)\]/gm), ([, used = '']) => utils.normalizeReference(used)),
  );
  return (env['labelsInUse'] as Set<string>).has(utils.normalizeReference(label));
}
