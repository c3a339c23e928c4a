// Pages for the libraries that ship none of their own, each set up as its manual says.
import { MOVING_DEMOS } from './moving-demos.ts';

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
  ...Object.fromEntries(Object.entries(MOVING_DEMOS).map(([name, body]) => [name, page(name, body)])),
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
  redoc: page(
    'Redoc',
    `<redoc spec-url="/demos/api.json"></redoc><script src="/npm/redoc/bundles/redoc.standalone.js"></script>`,
  ),
  calendar: page(
    'FullCalendar',
    `<div id="week"></div><script src="/npm/fullcalendar/index.global.min.js"></script>
    <script>
      new FullCalendar.Calendar(document.getElementById('week'), {
        initialView: 'timeGridWeek', initialDate: '2024-03-04', height: '100vh',
        events: [1, 9, 22].map((hour) => ({ title: 'At ' + hour, start: new Date(2024, 2, 5, hour) })) }).render();
    </script>`,
  ),
  grid: page(
    'AG Grid',
    `<div id="grid" class="ag-theme-quartz" style="height:100vh"></div>
    <script src="/npm/ag-grid-community/dist/ag-grid-community.min.js"></script>
    <script>
      agGrid.createGrid(document.getElementById('grid'), {
        columnDefs: [{ field: 'row' }, { field: 'square' }],
        rowData: Array.from({ length: 80 }, (_, row) => ({ row, square: row * row })) });
    </script>`,
  ),
  'api.json': JSON.stringify(API),
};
