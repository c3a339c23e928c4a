// Pages for the libraries that ship none of their own, each set up as its manual says.

const page = (title: string, body: string): string =>
  `<!doctype html><meta charset="utf-8"><title>${title}</title><body style="margin:0">${body}`;

const CODE = Array.from({ length: 150 }, (_, index) => `const line${index + 1} = 'This is line ${index + 1}';`);

const operation = (summary: string): object => ({ summary, responses: { 200: { description: 'Done' } } });
const API = {
  openapi: '3.0.0',
  info: { title: 'Library', version: '1' },
  paths: Object.fromEntries(
    ['books', 'authors', 'loans', 'readers', 'shelves', 'fines', 'branches'].map((name) => [
      `/${name}`,
      { get: operation(`List the ${name}`), post: operation(`Add to the ${name}`), delete: operation('Remove all') },
    ]),
  ),
};

export const DEMOS: Record<string, string> = {
  monaco: page(
    'Monaco',
    `<div id="editor" style="height:100vh"></div><script src="/npm/monaco-editor/min/vs/loader.js"></script>
    <script>
      require.config({ paths: { vs: '/npm/monaco-editor/min/vs' } });
      require(['vs/editor/editor.main'], () =>
        monaco.editor.create(document.getElementById('editor'), {
          value: ${JSON.stringify(CODE.join('\n'))}, language: 'javascript', automaticLayout: true }));
    </script>`,
  ),
  swagger: page(
    'Swagger UI',
    `<link rel="stylesheet" href="/npm/swagger-ui-dist/swagger-ui.css"><div id="api"></div>
    <script src="/npm/swagger-ui-dist/swagger-ui-bundle.js"></script>
    <script>SwaggerUIBundle({ url: '/demos/api.json', dom_id: '#api', validatorUrl: null })</script>`,
  ),
  'api.json': JSON.stringify(API),
};
