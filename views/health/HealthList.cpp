#include "views/health/HealthList.h"

namespace tensorscope {

HealthList::HealthList(ViewContext&) { }

} // namespace tensorscope
