import { SchematicsException } from '@angular-devkit/schematics';

const LOOPBACK_WITHOUT_SCHEME = /^(localhost|127\.0\.0\.1|\[::1\])([:/]|$)/i;

export type Protocol = 'langgraph' | 'ag-ui' | 'ai-sdk';

/** The protocols whose runs are posted to one endpoint: the function for each, and the start of its variables' names. */
export const ENDPOINT_PROTOCOLS: Partial<Record<Protocol, { factory: string; env: string }>> = {
  'ag-ui': { factory: 'agUi', env: 'AG_UI' },
  'ai-sdk': { factory: 'aiSdk', env: 'AI_SDK' },
};

/** The messages do not repeat the address, since it may hold a secret. */
export function parseServerUrl(typed: string, protocol: Protocol): string {
  const text = typed.trim();
  const address = LOOPBACK_WITHOUT_SCHEME.test(text) ? `http://${text}` : text;
  if (!/^https?:\/\//i.test(address) || !URL.canParse(address)) {
    throw new SchematicsException('--url needs an address that starts with http:// or https://.');
  }
  const url = new URL(address);
  const env = ENDPOINT_PROTOCOLS[protocol]?.env;
  if (url.username || url.password || url.search || url.hash) {
    throw new SchematicsException(
      '--url is written to a file, so it takes no user, password, query or fragment. ' +
        `Give a key to ng serve in ${env ? `${env}_AUTHORIZATION` : 'LANGGRAPH_API_KEY'}.`,
    );
  }
  // An AG-UI address is the endpoint itself, and some servers redirect a path that lacks its slash.
  return protocol === 'ag-ui' ? url.href : url.href.replace(/\/+$/, '');
}

/** The path with one leading slash and no trailing one. Proxies read other characters as patterns. */
export function parseProxyPath(typed: string): string {
  const segments = typed.trim().split('/').filter(Boolean);
  if (!segments.length || !segments.every((segment) => /^[\w-]+$/.test(segment))) {
    throw new SchematicsException('--proxy-path needs a path such as /api, made of letters, digits, "-", "_" and "/".');
  }
  return `/${segments.join('/')}`;
}
