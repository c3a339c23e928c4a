export const PAGE_PORT = 'page';
