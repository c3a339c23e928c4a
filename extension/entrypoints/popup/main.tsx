import '../../../protocol/rpc/zod-config.ts';
import '../../ui/theme.css';
import '../../ui/popup/popup.css';
import { render } from 'preact';
import { Popup } from '../../ui/popup/popup.tsx';

render(<Popup />, document.body);
