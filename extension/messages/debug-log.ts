export * from '../../protocol/rpc/debug-log.ts';
