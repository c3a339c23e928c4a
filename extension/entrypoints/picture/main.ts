// Shows a saved capture in a tab. Browsers do not let an extension open a file's own address.
import '../../../protocol/rpc/zod-config.ts';
import '../../ui/theme.css';
import '../../ui/picture.css';
import { messageOf } from '../../../protocol/rpc/errors.ts';
import { savedPicture } from '../../ui/saved-picture.ts';

const path = new URLSearchParams(location.search).get('path') ?? '';
document.title = path.replace(/.*[\\/]/, '');

savedPicture(path, 'file').then(
  (blob) => document.body.append(Object.assign(new Image(), { src: URL.createObjectURL(blob), alt: path })),
  (error) => document.body.append(Object.assign(document.createElement('p'), { textContent: messageOf(error) })),
);
