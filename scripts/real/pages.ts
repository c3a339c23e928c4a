// The real pages of `npm run test:real`. A path is below the cache of install.ts, or one of demos.ts.

export type Source = { npm: string[] } | { debian: string } | { mkdocs: string };

export interface RealPage {
  name: string;
  source: Source;
  path: string;
  /** Arguments of page_screenshot, besides `fullPage`. */
  args?: object;
  /** Set for a page that cannot be pictured whole. Its answer must say so, with `truncated` or a warning. */
  partial?: true;
  /** Warnings that are true of the page. */
  mayWarn?: RegExp;
  /** Set where Tesseract can read the page. Every visible word must then be in the picture, but for these. */
  readsAllBut?: string[];
}

type Extra = Pick<RealPage, 'args' | 'partial' | 'mayWarn' | 'readsAllBut'> & {
  /** The other npm packages that the page loads. */
  needs?: string[];
};

function npm(name: string, spec: string, file: string, { needs = [], ...extra }: Extra = {}): RealPage {
  return { name, source: { npm: [spec, ...needs] }, path: `/npm/${spec.replace(/(?<!^)@.*/, '')}/${file}`, ...extra };
}

function debian(name: string, from: string, file: string, extra?: Extra): RealPage {
  return { name, source: { debian: from }, path: `/debian/usr/share/doc/${file}`, ...extra };
}

function demo(name: string, spec: string, extra?: Extra): RealPage {
  return { ...npm(name, spec, '', extra), path: `/demos/${name}` };
}

const ADMIN_LTE = 'admin-lte@3.2.0';
const GENTELELLA = 'gentelella@1.4.0';
const MDL = 'material-design-lite@1.3.0';
const SB_ADMIN = 'startbootstrap-sb-admin-2@4.1.4';

export const PAGES: RealPage[] = [
  npm('adminlte-index', ADMIN_LTE, 'index.html'),
  npm('adminlte-index2', ADMIN_LTE, 'index2.html'),
  npm('adminlte-kanban', ADMIN_LTE, 'pages/kanban.html'),
  npm('adminlte-charts', ADMIN_LTE, 'pages/charts/chartjs.html'),
  // Its weather icons are canvases that never hold still.
  npm('gentelella-index', GENTELELLA, 'production/index.html', { mayWarn: /canvas/ }),
  npm('gentelella-echarts', GENTELELLA, 'production/echarts.html'),
  npm('gentelella-sidebar', GENTELELLA, 'production/fixed_sidebar.html'),
  npm('mdl-android', MDL, 'dist/templates/android-dot-com/index.html'),
  npm('mdl-article', MDL, 'dist/templates/article/index.html'),
  npm('mdl-blog', MDL, 'dist/templates/blog/index.html'),
  npm('mdl-dashboard', MDL, 'dist/templates/dashboard/index.html'),
  npm('mdl-portfolio', MDL, 'dist/templates/portfolio/index.html'),
  npm('mdl-text', MDL, 'dist/templates/text-only/index.html'),
  npm('sb-admin', SB_ADMIN, 'index.html'),
  npm('agency', 'startbootstrap-agency@7.0.12', 'dist/index.html'),
  npm('reveal-slide', 'reveal.js@5.2.1', 'demo.html'),
  npm('reveal-scroll', 'reveal.js@5.2.1', 'demo.html?view=scroll', { partial: true }),
  demo('monaco', 'monaco-editor@0.52.2', { partial: true }),
  demo('swagger', 'swagger-ui-dist@5.17.14'),
  debian('eigen', 'libeigen3-doc', 'libeigen3-dev/html/group__TutorialMatrixClass.html'),
  debian('nodejs-part-2', 'nodejs-doc', 'nodejs/api/events.html', { args: { part: 2 } }),
  debian('scrapy', 'python-scrapy-doc', 'python-scrapy-doc/html/intro/overview.html'),
  debian('python', 'python3.11-doc', 'python3.11/html/library/bisect.html'),
  debian('django', 'python-django-doc', 'python-django-doc/html/intro/overview.html'),
  debian('mkdocs', 'mkdocs-doc', 'mkdocs/html/getting-started.html'),
  debian('apache', 'apache2-doc', 'apache2-doc/manual/en/bind.html'),
  npm('resume', 'startbootstrap-resume@7.0.6', 'dist/index.html'),
  npm('blog', 'startbootstrap-clean-blog@6.0.9', 'dist/post.html'),
  npm('sidenav', 'startbootstrap-sb-admin@7.0.7', 'dist/layout-sidenav-light.html'),
  npm('material', 'material-dashboard@3.0.9', 'pages/dashboard.html'),
  npm('now-ui', 'now-ui-kit@1.3.0', 'examples/landing-page.html'),
  // One card scrolls.
  npm('tabler', 'tabler-ui@0.0.34', 'dist/index.html', { mayWarn: /scrolls inside/ }),
  demo('calendar', 'fullcalendar@6.1.15'),
  demo('grid', 'ag-grid-community@32.3.3'),
  demo('redoc', 'redoc@2.2.0'),
  // These words are near-white on white, dark purple on black, or printed over one another.
  npm('rellax', 'rellax@1.12.1', 'demo.html', {
    readsAllBut: ['francisco', 'california', 'incorporated', 'rellax', 'class', 'data'],
  }),
  demo('locomotive', 'locomotive-scroll@5.1.2', { readsAllBut: [] }),
  demo('framer', 'framer-motion@10.18.0', { needs: ['react@18.3.1', 'react-dom@18.3.1'], readsAllBut: [] }),
  demo('apexcharts', 'apexcharts@3.54.1', { readsAllBut: [] }),
  demo('gsap', 'gsap@3.15.1', { partial: true }),
  demo('scrollsmoother', 'gsap@3.15.1', { readsAllBut: [] }),
  npm('scrollama', 'scrollama@3.2.0', 'docs/sticky-side/index.html', { needs: ['d3@5.9.1'], partial: true }),
  debian('javadoc', 'openjdk-17-doc', 'openjdk-17-jre-headless/api/java.base/java/util/Stack.html'),
  debian('glib', 'libglib2.0-doc', '../gtk-doc/html/glib/glib-Quarks.html'),
  debian('attrs', 'python-attr-doc', 'python-attr-doc/html/why.html'),
  debian('git', 'git-doc', 'git-doc/git-add.html'),
  debian('sqlite', 'sqlite3-doc', 'sqlite3/whentouse.html'),
  debian('postgresql', 'postgresql-doc-15', 'postgresql-doc-15/html/tutorial-join.html'),
  { name: 'mkdocs-material', source: { mkdocs: 'material' }, path: '/mkdocs/material/install/' },
];
