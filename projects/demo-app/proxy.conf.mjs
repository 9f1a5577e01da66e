const target = process.env['LANGGRAPH_API_URL']?.trim() || 'http://127.0.0.1:2024';
const key = process.env['LANGGRAPH_API_KEY']?.trim();

// The key is added here, so it never reaches the browser.
export default {
  '/api/': { target, changeOrigin: true, pathRewrite: { '^/api': '' }, headers: key ? { 'x-api-key': key } : {} },
};
