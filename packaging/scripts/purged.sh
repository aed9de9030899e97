# DynamicUser keeps each unit's state under private/, with a link to it one folder up.
for state in /var/lib/private/htcondor-exporter /var/lib/private/htcondor-exporter-*; do
  link=/var/lib/${state##*/}
  if [ -L "$link" ]; then
    rm -f "$link"
  fi
  rm -rf "$state"
done
