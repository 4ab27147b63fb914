#pragma once

namespace adit::api {

/// The whole status page: the files of page/, joined.
extern "C" const char adit_status_page[];

}  // namespace adit::api
