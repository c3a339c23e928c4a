import '../../../protocol/zod-config.ts';
import '../../ui/theme.css';
import '../../ui/popup/popup.css';
import { render } from 'preact';
import { connectUi } from '../../link/ui-link.ts';
import { Popup } from '../../ui/popup/popup.tsx';

render(<Popup ui={connectUi()} />, document.body);
