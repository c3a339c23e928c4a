import '../../../protocol/rpc/zod-config.ts';
import '../../ui/theme.css';
import '../../ui/popup/popup.css';
import { render } from 'preact';
import { connectUi } from '../../messages/ui-calls.ts';
import { Popup } from '../../ui/popup/popup.tsx';

render(<Popup ui={connectUi()} />, document.body);
