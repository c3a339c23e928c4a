import * as z from 'zod';
import { targetSchema } from '../../protocol/model/target.ts';
import { MAX_UPLOAD_FILES, MAX_UPLOAD_MEGABYTES } from '../../protocol/model/upload.ts';
import { TabshotError } from '../../protocol/rpc/errors.ts';
import { lookArgument, tabArgument, tabTool } from './tool.ts';

export const pageUpload = tabTool({
  name: 'page_upload',
  description: `Give files from your working folder, ${MAX_UPLOAD_MEGABYTES} MB at most, to a file input (a hidden one by selector) or to what opens its chooser.`,
  input: z.strictObject({
    tab: tabArgument,
    target: targetSchema,
    paths: z.array(z.string().min(1).max(4096)).min(1).max(MAX_UPLOAD_FILES),
    look: lookArgument,
  }),
  readOnly: false,
  reach: 'page',
  recordsItself: true,
  isOneAction: true,
  run({ target, paths, look }, context) {
    const { files } = context;
    if (files.length !== paths.length) throw new TabshotError('INVALID_INPUT', 'The client has not sent the files.');
    return context.act({ kind: 'upload', target, files }, { look });
  },
});
