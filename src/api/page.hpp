#pragma once

namespace adit::api {

/// The whole status page: page/page.html, with page/page.js at its end.
extern "C" const char adit_status_page[];

}  // namespace adit::api
