"""Small logs in the shape of the four incidents that the exporter was built for, with their real timing."""

from support import line

OLD = "%-m/%-d %H:%M:%S"
SECRET = "9876543210"


def _old(*entries):
    return "".join(line(at, message, OLD) for at, message in entries)


def schedd_crash_loop():
    path, entries = r"C:\condor/bin/condor_schedd.exe", [(0, "** Condor (CONDOR_MASTER) STARTING UP")]
    for number, (start, end) in enumerate(((20, 25), (38, 39), (53, 55))):
        entries += [
            (start, f'Started DaemonCore process "{path}", pid and pgroup = {900 + number}'),
            (end, f"The SCHEDD (pid {900 + number}) died due to exception ACCESS_VIOLATION"),
            (end + 3, f"restarting {path} in {9 + 2**number} seconds"),
        ]
    core = (
        "Exception code: C0000005 ACCESS_VIOLATION\n"
        "Fault address:  00410010 01:0000F010 C:\\condor\\bin\\condor_schedd.exe\n\n"
        "Call stack:\nAddress   Frame\n"
        "00410010  0012F000  ProcAPI::grabOffsets+10\n00410200  0012F040  ProcAPI::getProcInfoRaw+20\n"
    )
    return {"MasterLog": _old(*entries), "core.SCHEDD.WIN32": core}


def spool_write_hold():
    folder, text = r"C:\condor/spool\512\0\cluster512.proc0.subproc0", ""
    for pid, start, end in ((610, 0, 9000), (620, 9800, 22700)):
        error = f"SHADOW at 192.0.2.1 failed to write to file {folder}.tmp\\b.out: (errno 2) No such file or directory"
        entries = [
            (start, "Request to run on slot1@ep1.example.org <192.0.2.7:9618> was ACCEPTED"),
            (end, f"perm::set_acls({folder}): Unable to set file ACL(err=6)."),
        ]
        for name in ("a.out", "b.out"):
            entries += [
                (end, f"get_file(): Failed to open file {folder}.tmp\\{name}, errno = 2: No such file or directory."),
                (end, "get_file(): consumed 36500000 bytes of file transmission"),
                (
                    end,
                    f"DoDownload: consuming rest of transfer and failing after encountering the following error: {error}",
                ),
            ]
        entries += [
            (end, f"Job 512.0 going into Hold state (code 12,2): Error from slot1@ep1.example.org: {error}"),
            (end, f"**** condor_shadow (condor_SHADOW) pid {pid} EXITING WITH STATUS 112"),
        ]
        text += "".join(line(at, f"(512.0) ({pid}): {message}") for at, message in entries)
    return {"ShadowLog": text}


def starter_assert():
    startd, starter = [(0, "vm1: Changing state: Unclaimed -> Claimed")], []
    for start in (1, 361, 721):
        starter += [
            (start, "** condor_starter (CONDOR_STARTER) STARTING UP"),
            (
                start + 301,
                r'ERROR "Assertion ERROR on (result)" at line 322 in file ..\src\condor_starter.V6.1\NTsenders.C',
            ),
        ]
        startd += [
            (start, "vm1: Changing activity: Idle -> Busy"),
            (start + 301, f"Starter pid {start} exited with status 4"),
            (start + 301, "vm1: Changing activity: Busy -> Idle"),
        ]
    return {"StartLog": _old(*startd), "StarterLog.vm1": _old(*starter)}


def eviction_output_lost(repeats=1):
    shadow, startd = [], []
    for number in range(repeats):
        at, tag = number * 300, f"(88.0) ({300 + number}):"
        shadow += [
            (at, f"{tag} Request to run on <192.0.2.7:1200> was ACCEPTED"),
            (at + 130, f"{tag} Job 88.0 is being evicted"),
            (at + 131, f"{tag} **** condor_shadow (condor_SHADOW) EXITING WITH STATUS 107"),
        ]
        startd += [
            (at + 131, "Changing state and activity: Preempting/Vacating -> Owner/Idle"),
            (at + 131, f"Error: can't find resource with capability (<192.0.2.7:1200>#{SECRET})"),
        ]
    return {"ShadowLog": _old(*shadow), "StartLog": _old(*startd)}


def save(files, folder):
    for name, text in files.items():
        (folder / name).write_text(text)
    return folder
