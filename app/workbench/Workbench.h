#pragma once

#include "app/workbench/Opener.h"
#include "app/workbench/Preferences.h"
#include "app/workbench/SourceLoader.h"

namespace tensorscope {

/// All of a window that is no widget. It must outlive the window.
struct Workbench {
    Preferences preferences;
    Activity activity;
    Store store;
    Session session;
    ViewContext context{store, session, activity};
    SourceLoader loader{context};
    Opener opener{context};
};

} // namespace tensorscope
