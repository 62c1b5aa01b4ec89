import jade.core.Agent;
import jade.core.behaviours.FSMBehaviour;
import jade.core.behaviours.OneShotBehaviour;

/** Recognizes (00)+|(11)+ in the digits of its first argument. */
public class Recognizer extends Agent {
  private static final String START = "start";
  private static final String ODD_0 = "odd0";
  private static final String EVEN_0 = "even0";
  private static final String ODD_1 = "odd1";
  private static final String EVEN_1 = "even1";
  private static final String FAIL = "fail";

  private String word;
  private int position = 0;

  @Override
  protected void setup() {
    word = getArguments()[0].toString();

    FSMBehaviour fsm = new FSMBehaviour(this);
    fsm.registerFirstState(new ReadDigit(false), START);
    fsm.registerState(new ReadDigit(false), ODD_0);
    fsm.registerState(new ReadDigit(true), EVEN_0);
    fsm.registerState(new ReadDigit(false), ODD_1);
    fsm.registerState(new ReadDigit(true), EVEN_1);
    fsm.registerState(new ReadDigit(false), FAIL);

    fsm.registerTransition(START, ODD_0, 0);
    fsm.registerTransition(START, ODD_1, 1);
    fsm.registerTransition(ODD_0, EVEN_0, 0);
    fsm.registerTransition(EVEN_0, ODD_0, 0);
    fsm.registerTransition(ODD_1, EVEN_1, 1);
    fsm.registerTransition(EVEN_1, ODD_1, 1);
    for (String state : new String[] {START, ODD_0, EVEN_0, ODD_1, EVEN_1, FAIL}) {
      fsm.registerDefaultTransition(state, FAIL);
    }
    addBehaviour(fsm);
  }

  /** Ends with the next digit as its event, or gives the verdict once the word is used up. */
  private class ReadDigit extends OneShotBehaviour {
    private final boolean accepts;
    private int digit;

    ReadDigit(boolean accepts) {
      this.accepts = accepts;
    }

    @Override
    public void action() {
      if (position < word.length()) {
        digit = word.charAt(position++) - '0';
      } else {
        System.out.println(accepts ? "accepted" : "rejected");
        myAgent.doDelete();
      }
    }

    @Override
    public int onEnd() {
      return digit;
    }
  }
}
