import { existsSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { resolve } from 'node:path';
import { Extractor, ExtractorConfig, ExtractorLogLevel } from '@microsoft/api-extractor';
import { entryPoints, isPart, SOURCE } from './library.mjs';

const REPORTS = `${SOURCE}/api`;
const CURRENT = 'out-tsc/api';

/**
 * Compares each entry point's built declarations with its checked-in report, or rewrites the report.
 * @param {{ update: boolean }} options
 * @returns {string[]} The problems.
 */
export function reportApi({ update }) {
  mkdirSync(REPORTS, { recursive: true });
  const entries = entryPoints().filter((entry) => !isPart(entry));
  const orphans = readdirSync(REPORTS).filter((file) => !entries.some(({ name }) => file === `${name}.api.md`));
  if (update) for (const file of orphans) rmSync(`${REPORTS}/${file}`);

  return [
    ...(update ? [] : orphans.map((file) => `${REPORTS}/${file} has no entry point. Run npm run api.`)),
    ...entries.flatMap(({ name, types }) => {
      const report = `${REPORTS}/${name}.api.md`;
      const { errorCount, apiReportChanged } = Extractor.invoke(configure(name, types), {
        localBuild: update,
        printApiReportDiff: !update,
        messageCallback: (message) => void (message.handled = message.logLevel === ExtractorLogLevel.Info),
      });
      if (errorCount) return [`API Extractor cannot read ${types}.`];
      const isStale = !existsSync(report) || (apiReportChanged && !update);
      return isStale ? [`${report} is out of date. Run npm run api, and review the change.`] : [];
    }),
  ];
}

/**
 * @param {string} name
 * @param {string} types
 * @returns {ExtractorConfig}
 */
function configure(name, types) {
  const silent = { default: { logLevel: ExtractorLogLevel.None } };
  // With a path, a part counts as the entry point's own code, so its declarations show in the report.
  const parts = entryPoints().filter(isPart);
  const paths = Object.fromEntries(
    parts.map((part) => [`stream-resource${part.subpath.slice(1)}`, [resolve(part.types)]]),
  );
  return ExtractorConfig.prepare({
    configObjectFullPath: undefined,
    packageJsonFullPath: resolve(SOURCE, 'package.json'),
    configObject: {
      projectFolder: resolve('.'),
      mainEntryPointFilePath: resolve(types),
      newlineKind: 'lf',
      compiler: {
        overrideTsconfig: {
          files: [resolve(types)],
          compilerOptions: { strict: true, target: 'ES2022', module: 'preserve', skipLibCheck: true, types: [], paths },
        },
      },
      apiReport: {
        enabled: true,
        reportFileName: name,
        reportFolder: resolve(REPORTS),
        reportTempFolder: resolve(CURRENT),
        // A type that is only reachable through an export is promised all the same.
        includeForgottenExports: true,
      },
      messages: { extractorMessageReporting: silent, tsdocMessageReporting: silent },
    },
  });
}
