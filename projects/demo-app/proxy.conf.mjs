const target = process.env['LANGGRAPH_API_URL']?.trim() || 'http://127.0.0.1:2024';
const key = process.env['LANGGRAPH_API_KEY']?.trim();
const agUi = process.env['AG_UI_URL'];
const orders = process.env['ORDERS_URL'];

// Vite leaves a response open when the server dies in its midst, so the page would wait for more in silence.
const configure = (proxy) =>
  proxy.on('proxyRes', (answer, _, response) => answer.on('error', () => response.destroy()));

export default {
  '/api/': {
    target,
    changeOrigin: true,
    pathRewrite: { '^/api': '' },
    // The key is added here, so it never reaches the browser.
    headers: key ? { 'x-api-key': key } : {},
    configure,
  },
  ...(agUi && { '/ag-ui/': { target: agUi, pathRewrite: { '^/ag-ui': '' }, configure } }),
  ...(agUi && { '/ai-sdk/': { target: agUi, configure } }),
  ...(orders && { '/orders-api/': { target: orders, pathRewrite: { '^/orders-api': '' }, configure } }),
};
