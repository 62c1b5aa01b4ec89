// What XML demands and pugixml does not.
#include "support/imported.hpp"

namespace fsmcheck::testing {
namespace {

TEST_CASE("XML that would be read only in part is refused") {
  CHECK(refusal("m.scxml", "<scxml><state id='a'/></scxml>\n<scxml/>") ==
        "2: the XML is not well-formed: it has a second root element");
  CHECK(refusal("m.scxml", "<scxml><state id='a' initial='a'\n id='b'/></scxml>") ==
        "2: the XML is not well-formed: 'id' is given twice");
  CHECK(refusal("m.scxml", "<!DOCTYPE scxml [\n<!ENTITY a 'b'>]><scxml><state id='&a;'/></scxml>") ==
        "2: <!ENTITY> is not supported");
  CHECK(refusal("m.scxml", "<!DOCTYPE scxml SYSTEM 'scxml.dtd'><scxml><state id='a'/></scxml>") == "accepted");
}

TEST_CASE("an element counts by its namespace, whatever its prefix") {
  CHECK(Reading("m.scxml", R"(
    <s:scxml xmlns:s="http://www.w3.org/2005/07/scxml" xmlns:t="http://www.w3.org/2005/07/scxml" xmlns:e="urn:editor">
      <s:state id="a"/> <t:state id="b"/> <state id="c" xmlns="http://www.w3.org/2005/07/scxml"/>
      <e:state id="d"/>
    </s:scxml>)")
            .states() == "a b c");
  CHECK(refusal("m.scxml", "<s:scxml xmlns:s='http://www.w3.org/2005/07/scxml'><state id='e'/></s:scxml>") ==
        "1: this <state> is not in SCXML's namespace, so processors differ on it");
}

}  // namespace
}  // namespace fsmcheck::testing
