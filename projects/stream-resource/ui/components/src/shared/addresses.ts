const INLINE_IMAGE = /^data:image\/(png|jpeg|gif|webp|avif);base64,/i;

/** Stands for the app's own origin, which a server render does not know. */
const OWN_ORIGIN = 'https://app.invalid';

function parse(address: string, base?: string): URL | undefined {
  try {
    return new URL(address, base);
  } catch {
    return undefined;
  }
}

/** The path, query and fragment of an address such as `/orders/1002`. `//host` and `/\host` name another site. */
export function appPath(address: string): string | undefined {
  const url = /^\/(?![\s/\\])/.test(address) ? parse(address, OWN_ORIGIN) : undefined;
  // `/.//host` comes to such a path too.
  return url && !url.pathname.startsWith('//') ? url.pathname + url.search + url.hash : undefined;
}

/** The address as a link may have it, or `undefined` for any but a whole `http`, `https` or `mailto` one. */
export function linkTarget(address: string): string | undefined {
  const url = parse(address);
  return url && /^(https?|mailto):$/.test(url.protocol) ? url.href : undefined;
}

/** The address if the image may load. Its URL can carry the conversation away, so the app has to name its origin. */
export function imageSource(address: string, origins: readonly string[]): string | undefined {
  if (INLINE_IMAGE.test(address)) return address;
  const url = parse(address);
  if (!url || !/^https?:$/.test(url.protocol)) return undefined;
  return origins.some((origin) => parse(origin)?.origin === url.origin) ? url.href : undefined;
}
