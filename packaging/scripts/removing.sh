if [ -d /run/systemd/system ]; then
  systemctl stop htcondor-exporter.service 'htcondor-exporter@*.service' || true
fi
for link in /etc/systemd/system/*.wants/htcondor-exporter*.service; do
  case $(readlink "$link") in
  /usr/lib/systemd/* | /lib/systemd/*) rm -f "$link" ;;
  esac
done
