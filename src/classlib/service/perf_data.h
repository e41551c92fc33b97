// The file /tmp/hsperfdata_<user>/<pid>, by which jps and jcmd find running VMs.
//
// HotSpot keeps hundreds of live counters there, and pays with a write to a mapped file in each pause. Ours holds only
// the constants that say what is running, so jstat has nothing to show.
#pragma once

namespace godwit::classlib {

/// Writes it, and removes those that killed VMs have left. Does nothing if the folder is not the user's alone.
void publish_perf_data(bool is_attachable);

/// After this no file will be written. Safe in a signal handler.
void withdraw_perf_data();

/// The natives of jdk.internal.perf.Perf with which those tools, running on Godwit, read such a file.
void register_perf_data_builtins();

}  // namespace godwit::classlib
