/** How the packages of OpenAI, Anthropic, Mistral, Gemini and Bedrock name or word an answer with the status 429. */
const RATE_LIMIT =
  /rate[ _-]?limit(_?error|[ _]?(reached|exceeded)|capacity|quota)|MODEL_RATE_LIMIT|too ?many ?requests|resource_?exhausted|ThrottlingException|(status|code):? 429\b/i;
/** OpenAI also answers 429 when the account has no credit left, which waiting does not mend. */
const NO_CREDIT = /insufficient_?quota|QuotaExhausted|exceeded your current quota/i;
/** "Please try again in 1m30.5s", "retry after 20 seconds". */
const WAIT = /(?:try again|retry) (?:in|after) ((?:\d[\d.]{0,20} ?[a-z]+ ?){1,3})/i;
const UNIT_MS = { ms: 1, mil: 1, s: 1000, m: 60_000, h: 3_600_000 };

/**
 * Recognises a model provider's rate limit in a graph's failure. Servers pass on no status and no header, only the
 * exception's class and its message.
 */
export function rateLimitIn(text: string): { reason?: string; retryAfterMs?: number | undefined } {
  const retryAfterMs = waitIn(text);
  if (NO_CREDIT.test(text) && !retryAfterMs) return { reason: 'quota' };
  return RATE_LIMIT.test(text) ? { reason: 'rate-limit', retryAfterMs } : {};
}

function waitIn(text: string): number | undefined {
  const parts = [...(WAIT.exec(text)?.[1] ?? '').matchAll(/([\d.]+) ?(ms|mil|s|m|h)/g)];
  const ms = parts.reduce((sum, [, count, unit]) => sum + Number(count) * UNIT_MS[unit as keyof typeof UNIT_MS], 0);
  return Math.ceil(ms) || undefined;
}
