# 25.14. CURB_MATCHMAKING was written the wrong way round, so a schedd with nothing to do asks for no matches.
configure 'CURB_MATCHMAKING=RecentDaemonCoreDutyCycle < 0.98'; sleep 8
for _ in 1 2 3; do submit alice executable=s.sh arguments=1 'queue 4'; sleep 45; done
truth
