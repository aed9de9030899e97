# 25.14. bob's portal at 127.0.0.1 presents a token that this pool did not sign, 30 times. alice submits as usual.
configure 'SEC_DEFAULT_AUTHENTICATION_METHODS = FS, IDTOKENS'
head -c 64 /dev/urandom >/etc/condor/passwords.d/POOL; chmod 600 /etc/condor/passwords.d/POOL
install -d -o bob -m 700 ~bob/w/tokens
condor_token_create -identity bob@pool.example >~bob/w/tokens/old; chown bob ~bob/w/tokens/old; chmod 600 ~bob/w/tokens/old
head -c 64 /dev/urandom >/etc/condor/passwords.d/POOL; condor_reconfig; sleep 2
submit alice executable=s.sh 'arguments=1 0' 'queue 6'
for _ in $(seq 30); do
  _CONDOR_SEC_CLIENT_AUTHENTICATION_METHODS=IDTOKENS _CONDOR_SEC_TOKEN_DIRECTORY=/home/bob/w/tokens \
    submit bob executable=s.sh 'queue 1' >/dev/null 2>&1 || echo 'truth: a submission by bob was refused'
  sleep 1
done | uniq -c | sed 's/ *\([0-9]*\) truth:/truth: \1 times/'
sleep 30; truth
