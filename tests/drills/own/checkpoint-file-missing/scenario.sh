# 25.14. alice's four jobs keep checkpoints and finish. bob's six name a checkpoint file that they never write.
three_nodes
submit alice executable=ck.sh checkpoint_exit_code=85 transfer_checkpoint_files=ck 'queue 4'
submit bob executable=ck.sh checkpoint_exit_code=85 transfer_checkpoint_files=state.bin 'queue 6'
await queue_is_done; await queue_is_done; sleep 30; truth
