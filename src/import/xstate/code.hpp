// Records what a translated machine's parts are called in its code.
#pragma once

#include <memory>

#include "import/xstate/behaviour.hpp"
#include "syntax/xstate_code.hpp"

namespace fsmcheck::xstate {

/// `source` is the file that was asked for, and `machine` the finished translation.
std::shared_ptr<const syntax::XstateCode> describeCode(Setting& setting, const Source& source,
                                                       const syntax::Machine& machine);

}  // namespace fsmcheck::xstate
