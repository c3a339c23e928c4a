/** What the doctor found about one link. A warning does not keep tabshot from working. */
export interface Check {
  name: string;
  status: 'ok' | 'warning' | 'failed';
  detail: string;
  fix?: string;
}

export const passed = (name: string, detail: string): Check => ({ name, status: 'ok', detail });
export const warned = (name: string, detail: string, fix?: string): Check => ({ name, status: 'warning', detail, fix });
/** `fix` is left out when `detail` is an error's message, which has its own. */
export const failed = (name: string, detail: string, fix?: string): Check => ({ name, status: 'failed', detail, fix });
