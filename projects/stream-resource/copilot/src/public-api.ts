export { pageContext } from './page-context';
export { pageTool } from './page-tool';
export type { PageTool, PageToolSchema } from './tool';
