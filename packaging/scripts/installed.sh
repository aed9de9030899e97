# A unit that a venv install copied to /etc would hide the packaged one. Both keep their state in the same folder.
for unit in htcondor-exporter.service htcondor-exporter@.service; do
  old=/etc/systemd/system/$unit
  if [ -L "$old" ] || [ ! -f "$old" ]; then
    continue
  fi
  checksum=$(sha256sum "$old")
  case " @CHECKSUMS@ " in
  *" ${checksum%% *} "*)
    mv "$old" "$old.before-package"
    for link in /etc/systemd/system/*.wants/htcondor-exporter*.service; do
      if [ "$(readlink "$link")" = "$old" ]; then
        ln -sf "/usr/lib/systemd/system/$unit" "$link"
      fi
    done
    if [ "$unit" = htcondor-exporter.service ] && [ -f /etc/htcondor-exporter/config.yml ]; then
      # That unit listened on loopback unless its ARGS said otherwise, and an upgrade must not open a port.
      sed -i 's/^listen_address: ":19618"$/listen_address: "127.0.0.1:19618"/' /etc/htcondor-exporter/config.yml
    fi
    echo "htcondor-exporter: the packaged unit replaces $old, which is kept as $old.before-package"
    ;;
  *)
    echo "htcondor-exporter: $old was edited, so it stays in force and hides the packaged unit." \
      "Move your changes to a drop-in (systemctl edit), delete it, and run systemctl reenable." >&2
    ;;
  esac
done

if [ -d /run/systemd/system ]; then
  systemctl daemon-reload || true
  systemctl try-restart htcondor-exporter.service 'htcondor-exporter@*.service' || true
fi
