# 25.14. The quota of group_chem was left at 0, so bob's jobs wait beside free slots while alice's run.
configure GROUP_NAMES=group_bio,group_chem GROUP_QUOTA_group_bio=8 GROUP_QUOTA_group_chem=0; sleep 5
submit bob executable=s.sh arguments=1 accounting_group=group_chem 'queue 4'
for _ in $(seq 7); do submit alice executable=s.sh arguments=2 accounting_group=group_bio 'queue 1'; sleep 20; done
truth
